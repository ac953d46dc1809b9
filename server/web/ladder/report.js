// The report of a ladder's final round robin, under the ladder's own heading.

import "./about.js";
import "../tournament/served.js";
