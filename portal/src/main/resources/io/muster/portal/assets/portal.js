// What every page has. Pages ask for it with attributes, since the content security policy allows no inline script:
//   data-live          on an element with an id: it is replaced by its counterpart in a fresh copy of the page,
//                      every few seconds unless all such elements say "manual", or as a Refresh-After header asks
//   data-filter        on a form: as it is filled in, it becomes the address's query and the live elements follow
//   data-confirm="..." on a form or its button: asks first
//   data-search        on an input: the / key goes there
//   data-back          on a button: goes back
"use strict";

const portal = {
  token: () => document.querySelector("meta[name=form-token]").content,

  /** Shows a failure at the top of the page; empty text takes it away. */
  complain(text) {
    const box = document.getElementById("trouble");
    box.textContent = text;
    box.hidden = !text;
  },

  /** A fetch that the portal accepts. It throws the portal's own words for a refusal. */
  async fetch(url, options = {}) {
    const headers = { "HX-Request": "true", "X-Form-Token": portal.token(), ...options.headers };
    const response = await fetch(url, { ...options, headers }).catch(() => {
      throw new Error("The controller does not answer. This page keeps trying.");
    });
    if (response.status === 401) location.reload();
    if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
    return response;
  },

  /** Runs a task again and again while the page is in view, until it returns false. A number is the next pause. */
  repeat(millis, task) {
    const turn = async () => {
      const answer = document.hidden || (await task());
      if (answer !== false) setTimeout(turn, typeof answer === "number" ? answer : millis);
    };
    turn();
  },
};

(() => {
  const root = document.documentElement;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  function switchTheme() {
    const dark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = root.dataset.theme = dark ? "light" : "dark";
    document.dispatchEvent(new Event("theme"));
  }

  function showLocalTimes(within) {
    const today = new Date();
    for (const element of within.querySelectorAll("time[datetime]")) {
      const time = new Date(element.dateTime);
      const parts = time.toDateString() === today.toDateString()
        ? { second: element.closest(".plot") ? undefined : "2-digit" }
        : { day: "numeric", month: "short", year: time.getFullYear() === today.getFullYear() ? undefined : "numeric" };
      element.textContent = time.toLocaleString([], { hour: "2-digit", minute: "2-digit", hourCycle: "h23", ...parts });
      element.title = time.toString();
    }
  }

  const FOCUSABLE = "a, button, input, select, textarea, summary, [tabindex]";
  const REFRESHING = "[data-live]:not([data-live=manual])";
  let typing;
  let pressed = false;
  let failing = false;

  /** A region is left alone while someone is clicking, selecting or typing in it. */
  function inUse(region) {
    const selection = getSelection();
    return pressed
      || (!selection.isCollapsed && region.contains(selection.anchorNode))
      || region.querySelector("input:focus, select:focus, textarea:focus, dialog[open]");
  }

  /** Keeps the focus and sideways scrolling where they were. */
  function replace(region, fresh) {
    const focused = region.contains(document.activeElement) && document.activeElement;
    const identity = (element) => element.id || element.getAttribute("href") || element.form?.action + element.textContent;
    const scrolled = [...region.querySelectorAll(".table")].map((table) => table.scrollLeft);
    region.replaceWith(fresh);
    fresh.querySelectorAll(".table").forEach((table, index) => (table.scrollLeft = scrolled[index] ?? 0));
    if (focused) {
      [...fresh.querySelectorAll(FOCUSABLE)].find((each) => identity(each) === identity(focused))?.focus({ preventScroll: true });
    }
    htmx.process(fresh);
  }

  async function refresh() {
    const address = location.href;
    try {
      const response = await portal.fetch(address);
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      if (address !== location.href) return;
      showLocalTimes(page);
      for (const region of document.querySelectorAll("[data-live]")) {
        const fresh = page.getElementById(region.id);
        if (fresh && !fresh.isEqualNode(region) && !inUse(region)) replace(region, fresh);
      }
      if (failing) portal.complain("");
      failing = false;
      return 1000 * response.headers.get("Refresh-After") || undefined;
    } catch (failure) {
      failing = true;
      portal.complain(failure.message);
    }
  }

  const on = document.addEventListener.bind(document);
  on("DOMContentLoaded", () => {
    showLocalTimes(document);
    const current = document.querySelector(".side [aria-current]");
    if (current) current.parentElement.scrollLeft = current.offsetLeft - innerWidth / 3;
    setTimeout(() => portal.repeat(3000, () => document.querySelector(REFRESHING) && refresh()), 1000);
  });
  on("pointerdown", () => (pressed = true));
  for (const name of ["pointerup", "pointercancel", "contextmenu"]) on(name, () => (pressed = false));
  on("click", ({ target }) => {
    if (target.closest("[data-theme-switch]")) switchTheme();
    if (target.closest("[data-back]")) history.back();
  });
  on("input", ({ target: { form } }) => {
    if (!form?.matches("[data-filter]")) return;
    clearTimeout(typing);
    typing = setTimeout(() => {
      history.replaceState(null, "", `${form.getAttribute("action")}?${new URLSearchParams(new FormData(form))}`);
      refresh();
    }, 200);
  });
  on("submit", (event) => {
    const question = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
    if (question && !confirm(question)) event.preventDefault();
  });
  on("keydown", (event) => {
    const search = document.querySelector("[data-search]");
    if (event.key === "/" && search && !event.target.matches("input, textarea, select")) {
      event.preventDefault();
      search.select();
    }
  });
  on("htmx:configRequest", ({ detail }) => (detail.headers["X-Form-Token"] = portal.token()));
  on("htmx:afterSwap", () => {
    portal.complain("");
    showLocalTimes(document);
  });
  on("htmx:responseError", ({ detail }) => portal.complain(detail.xhr.responseText));
  on("htmx:sendError", () => portal.complain("The controller does not answer."));
})();
