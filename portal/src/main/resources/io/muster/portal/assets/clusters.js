// A chosen file is sent as the form's text, with its name for the messages about it.
"use strict";

document.getElementById("local-file")?.addEventListener("change", async ({ target: { files: [file], form } }) => {
  if (!file) return;
  if (file.size > 2 << 20) return portal.complain(`${file.name} is over 2 MiB, which no cluster's configuration is.`);
  form.elements.source.value = file.name;
  form.elements.text.value = await file.text();
  form.requestSubmit();
});
