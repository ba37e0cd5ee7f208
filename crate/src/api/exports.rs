use super::programs::OpenCode;
use super::{FileParts, Id, Session};
use crate::code::generate::{self, Code, CodeOptions, Language};
use crate::engine::batch::audit::AuditOptions;
use crate::engine::run::Run;
use crate::error::Result;
use crate::write::{self, Export, ExportOptions};

impl Session {
    pub(super) async fn export(&self, id: Id, result: Id, options: ExportOptions) -> Result<()> {
        self.put(id, write::export(self.compared(result).await?, options));
        Ok(())
    }

    pub(super) async fn export_output(&self, id: Id, code: Id, options: ExportOptions) -> Result<()> {
        self.put(id, write::export_output(&self.get::<OpenCode>(code)?.code, options).await?);
        Ok(())
    }

    pub(super) async fn next_parts(&self, export: Id) -> Result<FileParts> {
        Ok(FileParts(self.get::<Export>(export)?.next_parts().await?))
    }

    pub(super) async fn formula_cells(&self, result: Id, options: ExportOptions) -> Result<usize> {
        write::formula_cells(&self.get(result)?, options).await
    }

    pub(super) async fn code(&self, result: Id, language: Language, options: CodeOptions) -> Result<Code> {
        generate::code(&*self.get::<Run>(result)?, language, options).await
    }

    pub(super) async fn audit_code(
        &self,
        table: Id,
        audit: AuditOptions,
        language: Language,
        options: CodeOptions,
    ) -> Result<Code> {
        generate::audit_code(&self.table_with(table, &audit.names()).await?, &audit, language, options).await
    }
}
