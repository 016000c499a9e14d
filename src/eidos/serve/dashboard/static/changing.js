// Approving, muting and editing.
"use strict";
(() => {
  const rows = () => [...document.querySelectorAll("[data-row]")];

  function toggleEditor(form) {
    const editor = form.querySelector(".editor");
    form.reset();
    form.querySelector(".error").textContent = "";
    editor.hidden = editor.disabled = !editor.hidden;
    const inputs = [...editor.querySelectorAll("input")];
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

  async function submit(form, verb) {
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    const { done, message } = await send({ ...Object.fromEntries(new FormData(form)), verb });
    if (done) {
      const row = rows().indexOf(form.closest("[data-row]"));
      sessionStorage.setItem("eidos-done", JSON.stringify({ message, row }));
      location.reload();
    } else {
      form.ariaBusy = null;
      form.querySelector(".error").textContent = message;
    }
  }

  // After a change the page is read anew, and the keyboard carries on from the same place in the list.
  function carryOn() {
    const done = JSON.parse(sessionStorage.getItem("eidos-done"));
    if (!done) return;
    sessionStorage.removeItem("eidos-done");
    const toast = document.querySelector(".toast");
    toast.textContent = done.message;
    setTimeout(() => (toast.textContent = ""), 6000);
    const row = rows()[done.row] || rows().at(-1);
    (row?.querySelector("summary") || row)?.focus({ preventScroll: true });
  }

  addEventListener("DOMContentLoaded", carryOn);
  addEventListener("click", ({ target }) => target.matches("[data-edit]") && toggleEditor(target.form));
  addEventListener("keydown", ({ key, target }) => key === "Escape" && target.closest(".editor") && toggleEditor(target.form));
  addEventListener("submit", (event) => {
    event.preventDefault();
    submit(event.target, event.submitter.value);
  });
})();
