// The form for a new job: a script from this computer goes into the editor, and is checked like one that was typed.
"use strict";

document.getElementById("local-script").addEventListener("change", async ({ target }) => {
  const editor = document.getElementById("script");
  if (target.files.length > 0) {
    editor.value = await target.files[0].text();
    editor.form.elements.file.value = target.files[0].name;
    editor.dispatchEvent(new Event("input", { bubbles: true }));
  }
});
