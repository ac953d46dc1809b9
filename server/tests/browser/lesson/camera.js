// Reading the QR codes on a page.

import jsQR from "jsqr";

/** What a phone's camera would read from the QR code in `selector`. */
export async function scan(page, selector) {
  const SIDE = 400;
  const pixels = await page.locator(`${selector} .qr`).evaluate(async (image, side) => {
    await image.decode();
    const canvas = new OffscreenCanvas(side, side).getContext("2d");
    canvas.drawImage(image, 0, 0, side, side);
    return [...canvas.getImageData(0, 0, side, side).data].map((byte) => String.fromCharCode(byte)).join("");
  }, SIDE);
  return jsQR(new Uint8ClampedArray(Buffer.from(pixels, "latin1")), SIDE, SIDE).data;
}
