// The report as one file: the tournament's page, drawn once from the data inside it.

import { pageData } from "../lib/dom.js";
import { showReport } from "./sections.js";

showReport(pageData());
