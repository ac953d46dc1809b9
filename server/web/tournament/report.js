// The report: the tournament's page, drawn once from the data inside it.

import { byId, fill, pageData } from "../lib/dom.js";
import { showSections } from "./sections.js";

const { report, games } = pageData();
showSections(report, games);
fill(byId("status"), report.complete ? "Final standings" : "Not finished");
