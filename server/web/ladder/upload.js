// Uploading a file that is picked or dropped, and saying what became of it.

import { call } from "../lib/api.js";
import { byId, field, setText } from "../lib/dom.js";
import { count, sentence } from "../lib/words.js";

/** @import { Me } from "./types.js" */

const MB = 2 ** 20;

/** @type {Me | undefined} */
let me;

/** The version that was uploaded last, while the status is about it. */
let awaited = 0;
let isSending = false;

/**
 * @param {string} words
 * @param {"" | "good" | "bad"} [tone]
 */
function say(words, tone = "") {
  byId("upload-status").className = `notice ${tone}`;
  setText(byId("upload-status"), words);
}

/**
 * Why these cannot be an upload, if the page can tell.
 * @param {File[]} files
 * @param {boolean} hasFolder
 */
function objection(files, hasFolder) {
  if (hasFolder || files.length > 1) return "An upload is one file. Put the folder or the files in a zip, and upload that.";
  const limit = me?.limits.upload_bytes ?? Infinity;
  return files[0].size > limit ? `${files[0].name} is larger than the limit of ${limit / MB} MB. Leave out what your bot does not need.` : "";
}

/**
 * @param {File[]} files
 * @param {boolean} hasFolder
 */
async function upload(files, hasFolder) {
  if (!files.length || isSending) return;
  awaited = 0;
  if (objection(files, hasFolder)) return say(objection(files, hasFolder), "bad");
  const [file] = files;
  say(`Uploading ${file.name}…`);
  isSending = true;
  try {
    const receipt = await call(`/api/ladder/versions?${new URLSearchParams({ file: file.name })}`, file);
    if (!receipt.new && receipt.state === "working") {
      say(`That is version ${receipt.version} again, which plays and keeps its rating.`, "good");
    } else {
      awaited = receipt.version;
      say(`Version ${awaited} is stored, and is being built and tried…`);
    }
  } catch (error) {
    say(`${file.name} was not uploaded. ${sentence(/** @type {Error} */ (error).message)}`, "bad");
  }
  isSending = false;
}

/** @param {() => void} refresh Is called after each upload. */
export function takeUploads(refresh) {
  byId("pick").addEventListener("click", () => field("file").click());
  field("file").addEventListener("change", async () => {
    await upload([...(field("file").files ?? [])], false);
    // Otherwise picking the same file again, after editing it, would be no change.
    field("file").value = "";
    refresh();
  });
  // The whole page takes a drop. A file that missed would replace the page.
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    const hasFolder = [...(event.dataTransfer?.items ?? [])].some((item) => item.webkitGetAsEntry()?.isDirectory);
    byId("upload").scrollIntoView({ block: "nearest" });
    await upload([...(event.dataTransfer?.files ?? [])], hasFolder);
    refresh();
  });
  addEventListener("beforeunload", (event) => isSending && event.preventDefault());
}

/** @param {Me} latest */
export function showUpload(latest) {
  const { about, limits, versions } = (me = latest);
  byId("drop").hidden = about.closed;
  const left = `${count(limits.uploads_left, "upload")} left for now, and ${Math.floor(limits.bytes_left / MB)} MB of room`;
  const open = `Each may be up to ${limits.upload_bytes / MB} MB. You have ${left}.`;
  setText(byId("limits"), about.closed ? "The deadline has passed, so nothing more can be uploaded or chosen." : open);
  const state = versions.find(({ version }) => version === awaited)?.state;
  const playing = versions.find(({ plays }) => plays)?.version;
  if (state === "working") say(`Version ${awaited} has passed its trial${playing === awaited ? ", and plays from now on" : ""}.`, "good");
  if (state === "failed") say(`Version ${awaited} has failed its trial: see why below.${playing ? ` Version ${playing} plays on.` : ""}`, "bad");
  if (state === "working" || state === "failed") awaited = 0;
}
