// What makes reading easier: the theme, filters, keys and chart tips. Every page is whole without it.
"use strict";
(() => {
  const root = document.documentElement;
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const visible = (selector) => all(selector).find((element) => element.offsetParent);

  function stored(theme) {
    try {
      return theme ? localStorage.setItem("eidos-theme", theme) : localStorage.getItem("eidos-theme");
    } catch {
      return null; // A file, or a mail program's preview, may have no storage.
    }
  }

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    stored(root.dataset.theme);
  }

  // The server filters the whole list. The address keeps the words, so that a reload does too.
  async function filterOnServer(input) {
    const words = input.value;
    await new Promise((resume) => setTimeout(resume, 150));
    if (input.value !== words) return;
    const address = addressWith("q", words);
    const response = await fetch(address).catch(() => null);
    const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
    if (input.value !== words) return;
    const listed = page.querySelector("[data-listed]");
    if (!listed) return location.assign(address); // It shows what went wrong.
    document.querySelector("[data-listed]").replaceWith(listed);
    history.replaceState(null, "", address);
  }

  function addressWith(name, value) {
    const address = new URL(location);
    address.searchParams.delete("page");
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    return address;
  }

  function filter(input) {
    if (input.dataset.filter) return filterOnServer(input);
    const page = input.closest(".listed");
    const words = input.value.toLowerCase().split(/\s+/);
    const rows = all("[data-row]", page);
    for (const row of rows) {
      const text = (row.querySelector("summary, .about") || row).textContent.toLowerCase();
      row.hidden = !words.every((word) => text.includes(word));
    }
    page.querySelector("[data-no-match]").hidden = rows.some((row) => !row.hidden);
  }

  function point(mark) {
    const tip = document.querySelector(".tip");
    if (!tip || mark?.classList.contains("pointed")) return;
    document.querySelector(".pointed")?.classList.remove("pointed");
    tip.hidden = !mark;
    if (!mark) return;
    mark.classList.add("pointed");
    tip.textContent = mark.dataset.tip;
    const box = mark.getBoundingClientRect();
    const left = box.left + box.width / 2 - tip.offsetWidth / 2;
    const top = box.top - tip.offsetHeight - 8;
    tip.style.left = `${Math.max(4, Math.min(left, root.clientWidth - tip.offsetWidth - 4))}px`;
    tip.style.top = `${top > 0 ? top : box.bottom + 8}px`;
  }

  function nearest(chart, x) {
    const distance = (mark) => {
      const box = mark.getBoundingClientRect();
      return Math.abs(box.left + box.width / 2 - x);
    };
    return all("[data-tip]", chart).reduce((best, mark) => (distance(mark) <= distance(best) ? mark : best));
  }

  function step(chart, key) {
    const marks = all("[data-tip]", chart);
    const at = marks.findIndex((mark) => mark.classList.contains("pointed"));
    const last = marks.length - 1;
    const next = { ArrowLeft: at < 0 ? last : at - 1, ArrowRight: at + 1, Home: 0, End: last }[key];
    if (next !== undefined) point(marks[Math.max(0, Math.min(next, last))]);
    return next !== undefined;
  }

  function markCurrentPage() {
    const page = visible(".page");
    if (!page) return;
    const name = page.classList.contains("one-session") ? "sessions" : page.id;
    for (const link of all(".bar nav a")) link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }

  if (stored()) root.dataset.theme = stored();
  addEventListener("DOMContentLoaded", markCurrentPage);
  addEventListener("load", markCurrentPage);
  addEventListener("hashchange", markCurrentPage);
  addEventListener("input", ({ target }) => target.matches("[data-filter]") && filter(target));
  addEventListener("change", ({ target }) => target.dataset.choose && location.assign(addressWith(target.dataset.choose, target.value)));
  addEventListener("focusout", () => point(null));
  addEventListener("scroll", () => point(null));
  addEventListener("pointermove", ({ target, clientX }) => {
    const chart = target.closest?.(".chart");
    point(chart && nearest(chart, clientX));
  });
  addEventListener("click", ({ target }) => {
    if (target.closest("[data-theme-switch]")) switchTheme();
    if (target.closest("[data-skip]")) document.querySelector("main").focus();
  });
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest("input, select, fieldset")) return;
    if (key === "Escape") point(null);
    else if (/^[1-9]$/.test(key)) all(".bar nav a")[key - 1]?.click();
    else if (key === "/" && visible("[data-filter]")) {
      event.preventDefault();
      visible("[data-filter]").focus();
    } else if (target.matches(".chart") && step(target, key)) event.preventDefault();
  });
})();
