//! Whether a column's name suggests a version, a date or a time. A hint can only add a question.

use crate::table::name::Name;

/// Whole words, then stems that a word may hold anywhere.
pub struct Hint(&'static str, &'static str);

pub const VERSION: Hint = Hint(
    "ver vers rev rel tag fw os sdk build patch chapter section clause python java php ruby kernel ios android",
    "versi versã versa verze wersj revisi release firmware semver edition sürüm верси 版 バージョン 버전",
);

pub const TIME: Hint = Hint(
    "at on ts dt tm day when ms dob dia día jour tag mes mês mois mese data dato fy qtr wk kw stand asof seen until sent due born \
     start end shipped delivered ordered posted booked loaded ingested inserted recorded processed committed effective",
    "date time stamp epoch month week quarter year period updat creat modif chang expir valid occur receiv datum zeit \
     monat woche quartal änder fecha hora heure tijd maand tarih tanggal ngày дат врем месяц 日 時 时 月 期 날짜 일자 일시 시간",
);

const FALSE_FRIENDS: &str = "conver diver inver rever univer anniver adver candidat lifetime";

impl Hint {
    pub fn fits(&self, name: &str) -> bool {
        Name::new(name).suggests(self.0, self.1, FALSE_FRIENDS)
    }
}
