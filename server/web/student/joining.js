// How a student joins: their key, and the command with it in.

import { joiningOf } from "../class/student-links.js";
import { call, fragment, store, stored } from "../lib/api.js";
import { byId, field } from "../lib/dom.js";
import { keyArgument, showStarter } from "../lib/starter.js";

/** @import { StudentState } from "./student.js" */

const KEY_LENGTH = 8;

/** @type {StudentState | null} */
let state = null;

/** The class and the key that the referee was last asked about. */
let checked = "";

/**
 * @param {string} text
 * @param {string} tone
 */
const showVerdict = (text, tone) =>
  Object.assign(byId("key-verdict"), { textContent: text, className: `small ${tone}` });

/**
 * Has the referee say whether the key is right. One that was kept from another day may not be.
 * @param {StudentState} state
 */
async function checkKey({ id, student: { name } }) {
  const key = field("key").value.trim();
  const question = `${id} ${key}`;
  if (question === checked) return;
  checked = question;
  showVerdict(key ? "" : "It is on your slip, or the teacher can show it.", "quiet");
  if (key.length < KEY_LENGTH) return;
  const answer = await call("/api/class/keys", { name, key }).catch(() => null);
  if (question !== checked) return;
  if (!answer) checked = "";
  else if (answer.right) {
    store(`key of ${name}`, key);
    showVerdict("✓ That is your key.", "good");
  } else {
    showVerdict("That is not your key in this class; ask the teacher for it.", "bad");
    byId("how").setAttribute("open", "");
  }
}

/** @param {StudentState} latest */
export function showJoining(latest) {
  const { student, has_keys: hasKeys } = latest;
  if (!state) field("key").value = fragment.get("key") ?? stored(`key of ${student.name}`) ?? "";
  state = latest;
  byId("key-row").hidden = !hasKeys;
  const key = hasKeys ? keyArgument(field("key").value) : undefined;
  showStarter(joiningOf(latest, student, key));
  if (hasKeys) checkKey(latest);
}

field("key").addEventListener("input", () => state && showJoining(state));
