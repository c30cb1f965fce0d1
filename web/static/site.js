// Progressive enhancement. Every page also works without this script.

const ACCEPTED = 202; // the status of a progress page
const POLL_INTERVAL_MS = 150;
const STATUS_TIMEOUT_MS = 5000;
const OFFLINE_MESSAGE = "The server has stopped. Run “polysemy serve” again.";

let statusTimer;
let displayedQuery = location.search; // differs from the URL's after Back undoes a swap

function createElement(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

/** Show `text` at the bottom of the window, and announce it to screen readers. */
function setStatus(text, { isTransient = false } = {}) {
  document.querySelector("#status").textContent = text;
  clearTimeout(statusTimer);
  if (isTransient) statusTimer = setTimeout(setStatus, STATUS_TIMEOUT_MS, "");
}

/** Show `text` as an error after `element`. An empty `text` only removes the previous error. */
function setError(element, text) {
  if (element.nextElementSibling?.matches(".error")) element.nextElementSibling.remove();
  if (text) element.after(createElement("span", { className: "error", role: "alert", textContent: text }));
}

async function parsePage(response) {
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/** Turn the search `form` into an ARIA combobox that lists suggestions. */
function enhanceSearch(form) {
  const input = form.querySelector("input");
  const list = form.querySelector("ul");
  let activeIndex = -1;
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);

  function setActiveIndex(index) {
    activeIndex = index;
    for (const [i, option] of [...list.children].entries()) option.ariaSelected = i === index;
    input.setAttribute("aria-activedescendant", list.children[index]?.id ?? "");
  }

  function showSuggestions(suggestions) {
    list.replaceChildren(
      ...suggestions.map(({ word, form, url }, index) => {
        const option = createElement("li", { id: `suggestion-${index}`, role: "option", textContent: word });
        option.dataset.url = url;
        if (form) option.append(" ", createElement("small", { textContent: `from ${form}` }));
        return option;
      }),
    );
    list.hidden = !suggestions.length;
    input.ariaExpanded = !list.hidden;
    setActiveIndex(-1);
  }

  input.addEventListener("input", async () => {
    const query = input.value;
    const response = await fetch(`/suggest?${new URLSearchParams({ q: query })}`).catch(() => null);
    const suggestions = response?.ok ? await response.json() : [];
    // Responses may arrive out of order.
    if (query === input.value && document.activeElement === input) showSuggestions(suggestions);
  });
  input.addEventListener("keydown", (event) => {
    if (list.hidden) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    // The positions are the options and, at index -1, the typed text.
    const positionCount = list.children.length + 1;
    if (step) setActiveIndex(((activeIndex + 1 + step + positionCount) % positionCount) - 1);
    else if (event.key === "Escape") showSuggestions([]);
    else if (event.key === "Enter" && activeIndex >= 0) location = list.children[activeIndex].dataset.url;
    else return;
    event.preventDefault();
  });
  input.addEventListener("blur", () => showSuggestions([]));
  // Without this, the input would lose the focus, and the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => {
    const option = event.target.closest("li");
    if (option) location = option.dataset.url;
  });
}

/** Display the fetched `page` in place of this one, keeping the scroll position and the focus. */
function replacePage(page) {
  const focusedId = document.activeElement.id;
  for (const { id } of document.querySelectorAll("details[id][open]")) page.getElementById(id)?.setAttribute("open", "");
  // A figure keeps its size while its replacement loads.
  for (const [index, { naturalWidth, naturalHeight }] of [...document.images].entries()) {
    if (naturalWidth && page.images[index]) Object.assign(page.images[index], { width: naturalWidth, height: naturalHeight });
  }
  const { scrollY } = window;
  document.title = page.title;
  document.querySelector("main").replaceWith(page.querySelector("main"));
  scrollTo(0, scrollY);
  document.getElementById(focusedId)?.focus({ preventScroll: true });
  focusError();
}

function focusError() {
  const error = document.querySelector("main .error");
  error?.scrollIntoView({ block: "center" });
  (document.querySelector("[aria-invalid]") ?? error)?.focus({ preventScroll: true });
}

/** Update the progress page until the result is ready, and then display that. */
async function pollJob() {
  try {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_INTERVAL_MS));
      const response = await fetch(location.href);
      if (response.ok && response.status !== ACCEPTED) return location.reload();
      const page = await parsePage(response);
      // Reloading after an error would start the job again.
      if (!response.ok) return replacePage(page);
      const { position } = page.querySelector("progress");
      if (position >= 0) document.querySelector("progress").value = position;
      document.querySelector("#progress-details").replaceWith(page.querySelector("#progress-details"));
    }
  } catch {
    setError(document.querySelector("progress"), OFFLINE_MESSAGE);
  }
}

/** Follow `link` without a page load. */
async function swapPage(link) {
  const response = await fetch(link.href);
  if (response.status === ACCEPTED) return location.assign(link.href);
  if (response.ok) history.pushState(null, "", link.href.split("#")[0]);
  displayedQuery = location.search;
  replacePage(await parsePage(response));
  const replacement = document.getElementById(link.id)?.closest(".replacement")?.querySelector("a");
  const suffix = replacement ? ` Its replacement is ${replacement.textContent}.` : "";
  return response.ok ? link.dataset.swap + suffix : "";
}

/** Download `link`, and show any error beside it instead of leaving the page. */
async function downloadFile(link) {
  const response = await fetch(link.href);
  const [, name] = response.headers.get("Content-Disposition")?.split("''") ?? [];
  setError(link.parentElement, name ? "" : (await parsePage(response)).querySelector(".error")?.textContent);
  if (name) {
    const href = URL.createObjectURL(await response.blob());
    createElement("a", { href, download: decodeURIComponent(name) }).click();
  }
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[data-swap], a[data-download]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  const isSwap = "swap" in link.dataset;
  // A second reject would be computed from the outdated page, and would undo the first.
  if (link.ariaBusy || (isSwap && document.querySelector("[data-swap][aria-busy]"))) return;
  link.ariaBusy = true;
  setStatus(isSwap ? "Updating the picks…" : "Preparing the file…");
  const status = await (isSwap ? swapPage : downloadFile)(link).catch(() => OFFLINE_MESSAGE);
  setStatus(status ?? "", { isTransient: true });
  link.ariaBusy = null;
});

document.addEventListener("submit", ({ submitter }) => setStatus(submitter?.dataset.busy ?? ""));

document.addEventListener("change", ({ target }) => {
  if (target.matches("input[type=file]")) {
    const { maxMegabytes } = target.dataset;
    const [file] = target.files;
    const isTooLarge = file?.size > maxMegabytes * 1e6;
    setError(target, isTooLarge ? `${file.name} is too large. The limit is ${maxMegabytes} MB.` : "");
    if (isTooLarge) target.value = "";
  } else if (target.matches("input[name=group][value=column]")) {
    document.querySelector("#factor").closest("details").open = true;
  }
});

// The URL records which meanings are open. `toggle` also fires for those that load open.
for (const details of document.querySelectorAll("details[data-number]")) {
  details.addEventListener("toggle", () => {
    const allDetails = [...document.querySelectorAll("details[data-number]")];
    const numbers = allDetails.filter(({ open }) => open).map(({ dataset }) => dataset.number);
    const isDefault = numbers.length === (allDetails.length === 1 ? 1 : 0);
    history.replaceState(null, "", location.pathname + (isDefault ? "" : `?open=${numbers}`));
  });
}

addEventListener("pageshow", () => setStatus(""));
addEventListener("popstate", () => {
  if (document.querySelector("[data-swap]") && location.search !== displayedQuery) location.reload();
});

document.querySelectorAll("form.search").forEach(enhanceSearch);
if (document.querySelector("[data-poll]")) pollJob();
focusError();
