// The Nim project page, as the referee serves it.

import "../lib/page.js";
import "./steps.js";
