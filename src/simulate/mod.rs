mod chest;
pub mod scan;
