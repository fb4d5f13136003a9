@import io.muster.portal.web.*
@import io.muster.portal.files.*
@param Frame frame
@param FilePage page
!{var place = page.place(); var entry = page.entry();}
@template.layout(frame = frame, title = place.name(), head = @`@template.files.head()`, content = @`
  <header class="heading">
    <div>
      @template.files.title(place)
      @if(entry != null)<p>${Words.bytes(entry.size())} · <code>${FolderPage.rights(entry)}</code> · changed @template.parts.time(entry.modified())</p>@endif
    </div>
    <div class="buttons">
      @if(entry == null)<a class="button" href="${place.page()}" target="_blank">See the file as it is</a>@endif
      @if(page.opensInBrowser())<a class="button" href="${place.at(page.content() + "/view")}" target="_blank" rel="noopener">Open in a tab</a>@endif
      <a class="button" href="${place.at(page.content() + "/download")}">@template.parts.icon("download")Download</a>
      @if(page.body() instanceof FilePage.Draft draft)
        @if(draft.text().startsWith("#!"))<a class="button" href="${place.at("/submit")}">Submit as a job</a>@endif
        <button class="primary" form="editor">Save</button>
      @endif
    </div>
  </header>
  @if(page.body() instanceof FilePage.Draft draft)
    @if(!page.note().isEmpty())<div class="notice bad" role="alert">${page.note()}</div>@endif
    <form id="editor" method="post" action="${place.parent().at("/files/save", place.name())}" data-unsaved="${entry == null}">
      @template.parts.token(frame)
      <input type="hidden" name="version" value="${draft.version()}">
      @if(draft.crlf())<input type="hidden" name="crlf" value="yes">@endif
      <textarea class="code" name="text" aria-label="The file's text" spellcheck="false" autocapitalize="none" autocomplete="off">${"\n" + draft.text()}</textarea>
    </form>
  @elseif(page.body() instanceof FilePage.Excerpt excerpt)
    <div class="notice warn">${page.note()}</div>
    <textarea class="code excerpt" aria-label="The file's text" readonly>${"\n" + excerpt.text()}</textarea>
  @elseif(page.body() instanceof FilePage.Picture picture)
    <section class="card picture"><img src="${picture.address()}" alt="${place.name()}"></section>
  @else
    <section class="card">@template.parts.empty(icon = "file", title = "Nothing to show", content = @`<p>${page.note()}</p>`)</section>
  @endif
`)
