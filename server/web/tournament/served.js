// The report as a page of the site: the latest round's, or with `?folder=` an earlier tournament's.

import { call, download } from "../lib/api.js";
import { byId } from "../lib/dom.js";
import { attempt } from "../lib/page.js";
import { showReport } from "./sections.js";

for (const [id, file] of Object.entries({ "save-standings": "standings.csv", "save-report": "report.html" })) {
  byId(id).addEventListener("click", () => attempt(() => download(`/api/report/${file}${location.search}`, file)));
}

await attempt(async () => {
  const found = await call(`/api/report${location.search}`).finally(() => byId("reading").remove());
  byId("report").hidden = false;
  showReport(found);
});
