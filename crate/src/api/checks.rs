use super::{Id, Session};
use crate::error::Result;
use crate::report::check::advice::{KeyAdvice, advise};

impl Session {
    pub(super) async fn advise(&self, table: Id, exact: bool) -> Result<KeyAdvice> {
        advise(&self.get(table)?, exact).await
    }
}

/// A report's id keeps the rows behind it, for `reportRows`.
#[cfg(feature = "full")]
mod reports {
    use super::{Id, Result, Session};
    use crate::plan::recipe::ExpectedRate;
    use crate::report::check::evidence::{Evidence, Listed, RowSet};
    use crate::report::check::findings::{CheckReport, check};
    use crate::report::check::join::{JoinOptions, JoinReport, check_join};
    use crate::report::check::pairing::{JoinAdvice, advise_join};
    use crate::report::check::rates::{RateReport, rates};
    use crate::report::output::compare_output;
    use crate::report::output::reply::{OutputOptions, OutputReport};
    use crate::values::list::Page;

    impl Session {
        fn keep<T>(&self, id: Id, (report, evidence): (T, Evidence)) -> T {
            self.put(id, evidence);
            report
        }

        pub(in crate::api) async fn check(&self, id: Id, result: Id) -> Result<CheckReport> {
            Ok(self.keep(id, check(&self.compared(result).await?).await?))
        }

        pub(in crate::api) async fn rates(
            &self,
            id: Id,
            result: Id,
            range: Option<ExpectedRate>,
        ) -> Result<RateReport> {
            Ok(self.keep(id, rates(&self.get(result)?, range).await?))
        }

        pub(in crate::api) async fn check_join(
            &self,
            id: Id,
            left: Id,
            right: Id,
            on: JoinOptions,
        ) -> Result<JoinReport> {
            let left = self.table_with(left, &on.keys).await?;
            let right = self.table_with(right, on.right_keys.as_ref().unwrap_or(&on.keys)).await?;
            Ok(self.keep(id, check_join(&left, &right, &on).await?))
        }

        pub(in crate::api) async fn advise_join(&self, left: Id, right: Id) -> Result<JoinAdvice> {
            advise_join(&self.get(left)?, &self.get(right)?).await
        }

        pub(in crate::api) async fn compare_output(
            &self,
            id: Id,
            result: Id,
            output: Id,
            options: OutputOptions,
        ) -> Result<OutputReport> {
            Ok(self.keep(id, compare_output(&self.compared(result).await?, &self.get(output)?, &options).await?))
        }

        pub(in crate::api) async fn report_list(&self, report: Id, page: Page) -> Result<Listed> {
            self.get::<Evidence>(report)?.page(&page)
        }

        pub(in crate::api) async fn report_reason(&self, report: Id, rows: RowSet, row: usize) -> Result<String> {
            self.get::<Evidence>(report)?.reason(rows, row).await
        }

        pub(in crate::api) async fn report_rows(&self, grid: Id, report: Id, rows: RowSet) -> Result<usize> {
            Ok(self.put(grid, self.get::<Evidence>(report)?.open(rows).await?).row_count())
        }
    }
}
