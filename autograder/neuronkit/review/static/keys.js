// Keys and small comforts. Every page works without this file.
"use strict";

// The cookie now holds the token, so keep it off the screen and out of bookmarks.
const address = new URL(location.href);
if (address.searchParams.has("token")) {
  address.searchParams.delete("token");
  history.replaceState(null, "", address);
}

const isField = (element) => element.matches("textarea, select, input:not([type=checkbox])");

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (key === "Enter" && (event.ctrlKey || event.metaKey) && target.form) {
    event.preventDefault();
    target.form.querySelector("button:not([type=button])")?.click();
  } else if (isField(target)) {
    if (key === "Escape") target.blur();
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey && !event.repeat) {
    const control = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
    if (!control) return;
    event.preventDefault();
    if (isField(control)) control.focus();
    else control.click();
  }
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-fill]");
  if (!button) return;
  const box = button.form.elements.text;
  if (!box.value.includes(button.dataset.fill)) box.value = `${box.value} ${button.dataset.fill}`.trim();
});

document.addEventListener("input", ({ target }) => {
  if (target.dataset.needs) target.form.elements[target.dataset.needs].required = target.value.trim() !== "";
});

// The name is kept as it is typed, because a click on a link would cancel a form on its way to the server.
const who = document.querySelector("[name=who]");
who.addEventListener("focus", () => who.select());
who.addEventListener("input", () => {
  document.cookie = `neuronkit-signature=${encodeURIComponent(who.value)}; path=/; max-age=31536000; samesite=lax`;
});

document.addEventListener("change", ({ target }) => {
  if ("autosave" in target.dataset) target.form.requestSubmit();
});

// A second press, before the next page has come, must not mark the same answer twice.
document.addEventListener("submit", (event) => {
  if (event.target.method !== "post") return;
  if (document.body.ariaBusy) event.preventDefault();
  document.body.ariaBusy = "true";
});
addEventListener("pageshow", () => (document.body.ariaBusy = null));
