//! The result that every experiment returns.

/// A JSON object with one key for each measurement, or the reason that the experiment failed.
pub type Metrics = Result<serde_json::Value, Box<dyn std::error::Error>>;
