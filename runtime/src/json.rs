//! JSON is written as text, so that its members keep their order.

/// Text as a JSON string.
pub fn quoted(text: &str) -> String {
    tinyjson::JsonValue::from(text.to_owned()).stringify().unwrap_or_default()
}
