// The pages of files: dialogs, uploads, and the editor's guard against leaving unsaved.
"use strict";

(() => {
  const on = document.addEventListener.bind(document);
  const picker = document.getElementById("upload");
  const editor = document.getElementById("editor");
  let unsaved = editor?.hasAttribute("data-unsaved");
  let queue = Promise.resolve();
  let waiting = 0;
  let failed = false;

  addEventListener("beforeunload", (event) => (unsaved || waiting > 0) && event.preventDefault());

  on("click", ({ target }) => {
    target.closest("[data-close]")?.closest("dialog").close();
    const { ask, action, name } = target.closest("[data-ask]")?.dataset ?? {};
    if (!ask) return;
    const dialog = document.getElementById(ask);
    const input = dialog.querySelector("label input");
    if (action) {
      input.form.action = action;
      input.value = name;
    }
    dialog.showModal();
    input.select();
  });

  if (editor) {
    editor.addEventListener("input", () => (unsaved = true));
    editor.addEventListener("submit", () => (unsaved = false));
    on("keydown", (event) => {
      if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        editor.requestSubmit();
      }
    });
  }

  const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

  /** Unlike fetch, XMLHttpRequest tells how far a body has got. */
  function send(request, url, file, meter) {
    return new Promise((resolve, reject) => {
      request.open("POST", url);
      request.setRequestHeader("Content-Type", "application/octet-stream");
      request.setRequestHeader("HX-Request", "true");
      request.setRequestHeader("X-Form-Token", portal.token());
      request.upload.onprogress = ({ loaded, total }) => (meter.value = loaded / total);
      request.onload = () => (request.status === 204 ? resolve() : reject(new Error(request.responseText)));
      request.onabort = () => resolve();
      request.onerror = () => reject(new Error("It broke off, and nothing was kept. Check that it is a file, and that you may write here and have room."));
      request.send(file);
    });
  }

  /** False if the user wants to keep the file that has this name. */
  async function mayUpload(file, query) {
    try {
      await portal.fetch(`/files/upload/check?${query}`, { method: "POST" });
      return true;
    } catch (refusal) {
      if (refusal.status !== 409) throw refusal;
      query.set("replace", "yes");
      return confirm(`${file.name} exists already. Replace it?`);
    }
  }

  function upload(file) {
    const request = new XMLHttpRequest();
    const query = new URLSearchParams({ path: picker.dataset.folder, name: file.name, size: file.size });
    const meter = element("meter", { value: 0, ariaLabel: file.name });
    const row = element("div");
    const cancel = element("button", { className: "small", textContent: "Cancel" });
    cancel.onclick = () => (request.abort(), row.remove());
    row.append(element("span", { className: "exact", textContent: file.name }), cancel, meter);
    const uploads = document.getElementById("uploads");
    uploads.append(row);
    uploads.hidden = false;
    waiting++;
    queue = queue.then(async () => {
      try {
        if (row.isConnected && (await mayUpload(file, query)) && row.isConnected) await send(request, `/files/upload?${query}`, file, meter);
        row.remove();
      } catch (failure) {
        failed = true;
        meter.replaceWith(element("p", { className: "notice bad", textContent: failure.message }));
        Object.assign(cancel, { textContent: "Dismiss", onclick: () => (waiting > 0 ? row.remove() : location.reload()) });
      }
      if (--waiting === 0 && !failed) location.reload();
    });
  }

  if (picker) {
    picker.addEventListener("change", () => {
      [...picker.files].forEach(upload);
      picker.value = "";
    });
    for (const name of ["dragover", "dragleave", "drop"]) {
      on(name, (event) => {
        if (!event.dataTransfer.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dropping", name === "dragover");
        if (name === "drop") [...event.dataTransfer.files].forEach(upload);
      });
    }
  }
})();
