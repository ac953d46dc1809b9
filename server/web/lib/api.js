// Talking to the referee: requests, live streams, and the secrets that this browser keeps.

/**
 * What `/api/site` says.
 * @typedef {object} Site
 * @property {boolean} public Whether other machines can reach the referee.
 * @property {string[]} links Its addresses for them.
 * @property {boolean} control Whether this browser may start and stop a match that is not a class's.
 * @property {boolean} owner Whether this browser has the control link.
 * @property {string[]} wheels The files under `/wheels/`, the newest first.
 */

/** @type {Map<string, string>} For a browser that allows no storage. */
const fallbackStorage = new Map();

/**
 * The value that `store` saved under this name.
 * @param {string} name
 */
export function stored(name) {
  try {
    return localStorage.getItem(name) ?? fallbackStorage.get(name);
  } catch {
    return fallbackStorage.get(name);
  }
}

/**
 * Stores a value that outlives a reload.
 * @param {string} name
 * @param {string} value
 */
export function store(name, value) {
  try {
    localStorage.setItem(name, value);
  } catch {
    fallbackStorage.set(name, value);
  }
}

/**
 * Takes away what `store` saved under this name.
 * @param {string} name
 */
export function forget(name) {
  try {
    localStorage.removeItem(name);
  } catch {
    fallbackStorage.delete(name);
  }
}

/**
 * What came after `#` in the address. A secret leaves the address bar, which a class can see. It
 * stays in this tab's history, so a reload or Back finds it again.
 */
export const fragment = new URLSearchParams(location.hash.slice(1) || history.state?.fragment);
if (fragment.has("control") || fragment.has("key")) {
  if (fragment.has("control")) store("control", fragment.get("control") ?? "");
  fragment.delete("control");
  history.replaceState({ fragment: String(fragment) }, "", location.pathname + location.search);
}
addEventListener("hashchange", () => /[#&](control|key)=/.test(location.hash) && location.reload());

/** The secret in the control link, if this browser has opened it. */
const controlSecret = () => stored("control")?.match(/^\w+$/)?.[0] ?? "";

/** The id of the referee's run that this page last heard from. A restart changes it. */
let knownRun = "";
const reload = () => location.reload();
let restartAction = reload;

/**
 * Says what to do in place of a reload, when the referee has been started again or another tab has
 * opened its control link. A page with a form in it would lose what was typed.
 * @param {() => void} action
 */
export function onRestart(action) {
  restartAction = action;
}
addEventListener("storage", ({ key }) => key === "control" && restartAction());

/** A student's key on a ladder, if this page shows it in place of the control link's secret. */
let shownKey = "";

/** @param {string} key */
export function showKey(key) {
  shownKey = key;
}

/** The headers that show the key or the secret, if this browser has one. */
function authorization() {
  const secret = shownKey || controlSecret();
  return new Headers(secret ? { Authorization: `Bearer ${secret}` } : {});
}

/** The referee has answered, and has refused. */
export class Refusal extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

const noAnswer = () => {
  throw new Error("the referee does not answer; is it still running?");
};

/**
 * Saves the answer to a request as a file. A plain link could not show the control link's secret.
 * @param {string} path
 * @param {string} file
 */
export async function download(path, file) {
  const response = await fetch(path, { headers: authorization() }).catch(noAnswer);
  if (!response.ok) throw new Error(await response.text());
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: file }).click();
}

/**
 * Makes a request, and returns its JSON answer. A refusal is thrown, with the referee's message.
 * @param {string} path
 * @param {object} [body] Makes it a POST. A file is sent as it is, and all else as JSON.
 * @param {AbortSignal} [signal] Aborts the request.
 * @returns {Promise<any>}
 */
export async function call(path, body, signal) {
  const headers = authorization();
  /** @type {RequestInit} */
  const request = { headers, method: body ? "POST" : "GET", signal };
  if (body instanceof Blob) {
    request.body = body;
  } else if (body) {
    headers.set("Content-Type", "application/json");
    request.body = JSON.stringify(body);
  }
  const response = await fetch(path, request).catch(noAnswer);
  const text = await response.text().catch(noAnswer);
  // A proxy answers by itself while the referee behind it is down.
  const run = response.headers.get("referee-run") ?? noAnswer();
  // After a restart, this page's matches, keys and results belong to a referee that is gone.
  if (!body && run !== knownRun) {
    if (knownRun) restartAction();
    // A reload takes a moment. Until then the page would act on this answer, with its old secrets.
    if (knownRun && restartAction === reload) return new Promise(() => {});
    knownRun = run;
  }
  if (!response.ok) throw new Refusal(text, response.status);
  return text ? JSON.parse(text) : null;
}

/**
 * Follows a stream of whole states, and connects again if the connection breaks.
 * @param {string} path
 * @param {(state: any) => void} onState Gets the latest, at most once for each screen refresh.
 * @param {(finished: boolean) => void} [onClose] Told whether the stream ended or broke.
 * @returns {() => void} Stops following.
 */
export function follow(path, onState, onClose) {
  /** @type {WebSocket} */
  let socket;
  let wanted = true;
  let latest = "";
  const deliver = () => {
    const text = latest;
    latest = "";
    if (wanted && text) onState(JSON.parse(text));
  };
  const connect = () => {
    if (!wanted) return;
    // No header can be added here, so the secret goes as the name of a protocol.
    const secret = path.endsWith("/wire") ? controlSecret() : "";
    socket = new WebSocket(location.origin.replace("http", "ws") + path, secret ? ["referee", `key.${secret}`] : []);
    socket.onmessage = ({ data }) => {
      if (!latest) requestAnimationFrame(deliver);
      latest = data;
    };
    socket.onclose = ({ code }) => {
      deliver();
      // 1006 is a connection that ended with no closing message.
      if (wanted) onClose?.(code !== 1006);
      if (code === 1006) setTimeout(connect, 1500);
    };
  };
  connect();
  return () => {
    wanted = false;
    if (socket.readyState === WebSocket.OPEN) socket.close();
    else socket.onopen = () => socket.close();
  };
}
