//! QR codes, so that a phone can open a link that is on the projector.

use axum::extract::Query;
use axum::http::header;
use axum::response::IntoResponse;
use qrcode::QrCode;
use qrcode::render::svg;
use serde::Deserialize;

use super::error::HttpError;

/// Enough for a link with the longest name, in any script.
const MAX_BYTES: usize = 1400;

#[derive(Deserialize)]
pub struct QrRequest {
    text: String,
}

pub async fn draw(Query(request): Query<QrRequest>) -> Result<impl IntoResponse, HttpError> {
    let text = Some(request.text).filter(|text| text.len() <= MAX_BYTES);
    let code = text.and_then(|text| QrCode::new(text).ok()).ok_or(HttpError::TooLongForQr)?;
    Ok(([(header::CONTENT_TYPE, "image/svg+xml")], code.render::<svg::Color>().build()))
}
