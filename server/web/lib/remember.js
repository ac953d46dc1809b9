// Keeping what a form says, so that a reload or Back finds it as it was left.

import { store, stored } from "./api.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

/** @param {Field} field */
const nameOf = (field) => field.name || field.id;

/**
 * @param {Field} field
 * @returns {field is HTMLInputElement}
 */
const canBeTicked = (field) => field.type === "radio" || field.type === "checkbox";

/** @param {HTMLElement} form */
function fieldsOf(form) {
  const all = /** @type {Field[]} */ ([...form.querySelectorAll("input, select, textarea")]);
  return all.filter((field) => nameOf(field) && field.type !== "file");
}

/**
 * The values under each name, in the order of the page. A box that is not ticked has none.
 * @param {HTMLElement} form
 */
function valuesOf(form) {
  /** @type {Map<string, string[]>} */
  const values = new Map();
  for (const field of fieldsOf(form)) {
    const own = canBeTicked(field) && !field.checked ? [] : [field.value];
    values.set(nameOf(field), [...(values.get(nameOf(field)) ?? []), ...own]);
  }
  return [...values];
}

/**
 * Gives a field its value back, and says whether that changed it. A choice that the page no longer
 * offers changes nothing.
 * @param {Field} field
 * @param {string[]} values
 */
function restore(field, values) {
  if (canBeTicked(field)) {
    const wanted = values.includes(field.value);
    if (field.checked === wanted || (field.type === "radio" && !wanted)) return false;
    field.checked = wanted;
    return true;
  }
  const [value = field.value] = values;
  const isOffered = !("options" in field) || [...field.options].some((one) => one.value === value);
  if (field.value === value || !isOffered) return false;
  field.value = value;
  return true;
}

/**
 * Fills in a form as it was left, and keeps it from now on.
 *
 * Each field that changes gets an `input` event, as if a person were filling in the form from the
 * top. So a listener can put in the fields that depend on it, and those are filled in too.
 * @param {string} name What the form is stored under.
 * @param {HTMLElement} form It must hold no secret.
 * @param {boolean} [startsAfresh] Forgets what the form said before.
 * @returns {() => void} Keeps the form now. Call it after a script has changed a field.
 */
export function remember(name, form, startsAfresh = false) {
  const key = `form ${name}`;
  const keep = () => store(key, JSON.stringify(valuesOf(form)));
  if (startsAfresh) keep();
  for (const [fieldName, values] of JSON.parse(stored(key) ?? "[]")) {
    for (const field of fieldsOf(form).filter((one) => nameOf(one) === fieldName)) {
      if (restore(field, values)) field.dispatchEvent(new Event("input", { bubbles: true }));
    }
  }
  form.addEventListener("input", keep);
  return keep;
}

/**
 * What a link to this page asks its form to say. It leaves the address, or else a reload would undo
 * what was changed since.
 * @param {string} name
 */
export function takeFromAddress(name) {
  const address = new URL(location.href);
  const value = address.searchParams.get(name);
  address.searchParams.delete(name);
  history.replaceState(history.state, "", address);
  return value;
}
