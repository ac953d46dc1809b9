// The student's key, which this browser keeps from the moment that it opens their link.

import { forget, fragment, showKey, store, stored } from "../lib/api.js";

const NAME = "ladder-key";

if (fragment.has("key")) {
  store(NAME, fragment.get("key") ?? "");
  // Back must not bring it again after `forgetKey`, on a computer that others use.
  if (stored(NAME)) history.replaceState(null, "");
}

export const key = (stored(NAME) ?? "").replace(/\W/g, "");

/** Has every request of this page show the key, if there is one. */
export const useKey = () => showKey(key);

export function forgetKey() {
  forget(NAME);
  location.reload();
}

// Another tab has opened somebody else's link. An upload here must not go to the one before.
addEventListener("storage", (event) => event.key === NAME && location.reload());
