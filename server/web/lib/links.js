// Addresses as another machine would write them, and the QR codes that carry them there.

import { h } from "./dom.js";

/** @import { Site } from "./api.js" */

/**
 * The whole address of `path`, for somebody else to open.
 * @param {Site} site
 * @param {string} path
 */
export const publicLink = (site, path) => (site.links[0] ?? location.origin) + path;

/**
 * An address to read off a projector and type, and its QR code. It wraps before its path first.
 * @param {Site} site
 * @param {string} path
 * @param {string} words What goes before the address.
 */
export function invitation(site, path, words) {
  const origin = publicLink(site, "").replace("http://", "");
  const address = h("a", { class: "invitation", href: path }, origin, h("wbr"), path);
  return [h("div", {}, h("p", { class: "quiet" }, words), address), site.public && qrCode(publicLink(site, path))];
}

/** @param {string} link */
export const qrCode = (link) =>
  h("img", { class: "qr", src: `/api/qr?${new URLSearchParams({ text: link })}`, alt: "QR code" });

/**
 * The address at which a program on the user's machine can connect to a port.
 * @param {string} bound The `HOST:PORT` that the port listens on.
 * @param {string | null} [publicHost] The referee's address on the network.
 */
export function addressToConnect(bound, publicHost) {
  const colon = bound.lastIndexOf(":");
  const [host, port] = [bound.slice(0, colon), bound.slice(colon + 1)];
  if (!["0.0.0.0", "[::]"].includes(host)) return { host, port };
  // The name that loaded this page works for its user. But a projector's page may say
  // `localhost`, which the class cannot use.
  const isProjector = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);
  return { host: (isProjector && publicHost) || location.hostname, port };
}
