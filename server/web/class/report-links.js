// The links that the end of a round gives to the teacher and to the students.

import { h } from "../lib/dom.js";

export const reportLinks = () => [
  h("a", { class: "button", href: "/report" }, "Report"),
  h("a", { class: "button", href: "/api/report/standings.csv", download: true }, "Standings (CSV)"),
];
