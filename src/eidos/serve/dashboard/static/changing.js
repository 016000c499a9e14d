// Approving, muting, editing, forgetting and undoing.
"use strict";
(() => {
  const rows = () => [...document.querySelectorAll("[data-row]")];

  function toggleEditor(form) {
    const editor = form.querySelector(".editor");
    form.reset();
    form.querySelector(".error").textContent = "";
    editor.hidden = editor.disabled = !editor.hidden;
    const inputs = [...editor.querySelectorAll("input, textarea")];
    const first = inputs.find((input) => !input.value) || inputs[0];
    (editor.hidden ? form.querySelector(":scope > .buttons [data-edit]") : first).focus();
  }

  async function send(request) {
    const headers = { "Content-Type": "application/json" };
    try {
      const response = await fetch("change", { method: "POST", headers, body: JSON.stringify(request) });
      return { done: response.ok, ...(await response.json()) };
    } catch {
      return { done: false, message: "The dashboard did not answer. Is `eidos serve` still running?" };
    }
  }

  // After a change the page is read anew. Its address holds the filter and the page, and this keeps the rest.
  async function change(request, place, complaint) {
    if (document.body.ariaBusy) return;
    document.body.ariaBusy = "true";
    const { done, message, undo } = await send(request);
    if (done) {
      const open = rows().filter((row) => row.open).map((row) => row.dataset.row);
      sessionStorage.setItem("eidos-done", JSON.stringify({ message, undo, place, open, scrollY }));
      location.reload();
    } else {
      document.body.ariaBusy = null;
      complaint.textContent = message;
    }
  }

  function carryOn() {
    const done = JSON.parse(sessionStorage.getItem("eidos-done"));
    if (!done) return;
    sessionStorage.removeItem("eidos-done");
    for (const row of rows()) if (done.open.includes(row.dataset.row)) row.open = true;
    scrollTo(0, done.scrollY);
    const row = rows()[done.place] || rows().at(-1);
    (row?.querySelector("summary") || row)?.focus({ preventScroll: true });
    const toast = document.querySelector(".toast");
    const said = toast.appendChild(Object.assign(document.createElement("span"), { textContent: done.message }));
    const offer = (textContent, onclick) => toast.append(Object.assign(document.createElement("button"), { textContent, onclick }));
    if (done.undo) offer("Undo", () => change({ undo: done.undo }, done.place, said));
    offer("Close", () => toast.replaceChildren());
  }

  // The second click of a double click would land on whatever button has taken the first one's place.
  function ignoreSecondClick(event) {
    if (event.detail < 2 || !event.target.closest(".controls button, .toast button")) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  addEventListener("DOMContentLoaded", carryOn);
  addEventListener("click", ignoreSecondClick, true);
  addEventListener("click", ({ target }) => target.matches("[data-edit]") && toggleEditor(target.form));
  addEventListener("keydown", ({ key, target }) => key === "Escape" && target.closest(".editor") && toggleEditor(target.form));
  addEventListener("submit", (event) => {
    event.preventDefault();
    const { target: form, submitter: button } = event;
    if (button.dataset.confirm && button.textContent !== button.dataset.confirm) {
      Object.assign(button, { textContent: button.dataset.confirm, className: "risky" });
      return;
    }
    const request = { ...Object.fromEntries(new FormData(form)), verb: button.value };
    change(request, rows().indexOf(form.closest("[data-row]")), form.querySelector(".error"));
  });
})();
