@import io.muster.portal.web.*
@import io.muster.portal.files.*
@import io.muster.portal.access.FileEntry
@param Frame frame
@param FolderPage page
!{var place = page.place(); var view = page.view(); var open = page.trouble().isEmpty();}
@template.layout(frame = frame, title = place.name(), head = @`@template.files.head()`, content = @`
  <header class="heading">
    <div>@template.files.title(place)@if(open)<p>${Words.bytes(page.room())} free</p>@endif</div>
    <div class="buttons">
      <button data-ask="go">Go to…</button>
      @if(open)
        <button data-ask="new">@template.parts.icon("plus")New</button>
        <label class="button primary">@template.parts.icon("upload")Upload<input class="unseen" id="upload" type="file" multiple data-folder="${place.path()}"></label>
      @endif
    </div>
  </header>
  <div class="stack" hx-get="/home-room" hx-trigger="load"></div>
  <section class="card" id="uploads" aria-live="polite" hidden></section>
  @if(page.all() >= FolderPage.MOST)<div class="notice warn">Only ${Words.number(FolderPage.MOST)} of this folder's entries were read. Reach the others with Go to, or in a terminal.</div>@endif
  @if(open)
    <form class="toolbar" action="/files" role="search" data-filter>
      <input type="hidden" name="path" value="${place.path()}">
      <input type="search" name="q" value="${view.text()}" placeholder="Search this folder" aria-label="Search this folder" data-search>
      <select name="sort" aria-label="Order">
        <option value="">By name</option>
        <option value="time" selected="${view.sort().equals("time")}">Newest first</option>
        <option value="size" selected="${view.sort().equals("size")}">Largest first</option>
      </select>
      <label><input type="checkbox" name="hidden" checked="${view.hidden()}">Hidden files</label>
    </form>
  @endif
  <section class="card" id="entries" data-live="manual">
    @if(!open)
      @template.parts.empty(icon = "lock", title = "Cannot open this", content = @`
        <p>${page.trouble()}</p>
        <p class="buttons"><a class="button" href="${place.parent().page()}">Folder above</a><a class="button" href="/files">Home</a></p>
      `)
    @elseif(page.entries().isEmpty())
      @template.parts.empty(icon = "folder", title = view.text().isEmpty() ? "Nothing here" : "No name matches", content = @`
        <p>${page.all() > 0 && view.text().isEmpty() ? "This folder has only hidden files. " : ""}Drop files on this page to upload them.</p>
      `)
    @else
      <div class="table"><table>
        <thead><tr><th>Name</th><th class="number">Size</th><th class="wide">Changed</th><th class="wider">Rights</th><th><span class="unseen">Actions</span></th></tr></thead>
        <tbody>
          @for(var entry : page.entries())
            !{var child = place.child(entry.name()); var folder = entry.kind() == FileEntry.Kind.FOLDER; var file = entry.kind() == FileEntry.Kind.FILE;}
            <tr>
              <td class="name"><a class="plain" href="${child.page()}">@template.parts.icon(folder ? "folder" : "file")<span class="exact">${entry.name()}</span>@if(entry.link())<span class="badge">link</span>@endif</a></td>
              <td class="number muted">${file ? Words.bytes(entry.size()) : ""}</td>
              <td class="wide muted">@template.parts.time(entry.modified())</td>
              <td class="wider muted"><code>${FolderPage.rights(entry)}</code></td>
              <td class="end">
                @if(file)<a class="button quiet small wide" href="${child.at(page.content() + "/download")}">Download</a>@endif
                <button class="quiet small" data-ask="rename" data-action="${place.at("/files/rename", entry.name())}" data-name="${entry.name()}">Rename</button>
                @template.parts.action(frame = frame, to = place.at("/files/delete", entry.name()), label = "Delete", style = "quiet small danger", confirm = "Delete " + entry.name() + (folder && !entry.link() ? " and all that is in it" : "") + "? This cannot be undone.", fields = java.util.Map.of("back", page.link(view.page())))
              </td>
            </tr>
          @endfor
        </tbody>
      </table></div>
      @if(page.matching() > FolderPage.SIZE)
        !{var before = (view.page() - 1) * FolderPage.SIZE; var last = before + page.entries().size();}
        <footer>
          <span>${Words.number(before + 1)} to ${Words.number(last)} of ${Words.number(page.matching())}</span>
          <span class="buttons">
            @if(before > 0)<a class="button small" href="${page.link(view.page() - 1)}" rel="prev">Previous page</a>@endif
            @if(last < page.matching())<a class="button small" href="${page.link(view.page() + 1)}" rel="next">Next page</a>@endif
          </span>
        </footer>
      @endif
    @endif
  </section>
  <dialog id="go" aria-label="Go to">
    <form class="stack" action="/files">
      <div class="fields"><label class="whole">Path of a folder or a file<input name="path" value="${place.path()}" autocapitalize="none" spellcheck="false"><small>~ is your home.</small></label></div>
      <div class="buttons"><button class="primary">Go</button><button type="button" data-close>Cancel</button></div>
    </form>
  </dialog>
  <dialog id="new" aria-label="New folder or file">
    <form class="stack" method="post" action="${place.at("/files/new")}">
      @template.parts.token(frame)
      <div class="fields"><label class="whole">Name<input name="name" required autocomplete="off" autocapitalize="none" spellcheck="false"></label></div>
      <div class="buttons"><button class="primary">Make folder</button><button name="kind" value="file">Make file</button><button type="button" data-close>Cancel</button></div>
    </form>
  </dialog>
  <dialog id="rename" aria-label="Rename">
    <form class="stack" method="post">
      @template.parts.token(frame)
      <div class="fields"><label class="whole">New name<input name="to" required autocomplete="off" autocapitalize="none" spellcheck="false"><small>Give a path or a folder to move it.</small></label></div>
      <div class="buttons"><button class="primary">Rename it</button><button type="button" data-close>Cancel</button></div>
    </form>
  </dialog>
`)
