// The Nim project page, as the referee serves it.

import "./page.js";
import "./nim-steps.js";
