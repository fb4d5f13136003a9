@import io.muster.portal.clusters.*
@import io.muster.portal.web.*
@param Frame frame
@param ClusterForm page
!{var blueprint = page.blueprint();}
@template.layout(frame = frame, title = "New cluster", head = @`<script src="${Assets.url("clusters.js")}" defer></script>`, content = @`
  <header class="heading"><div><div class="crumbs"><a href="/clusters">Clusters</a> / New</div><h1>New cluster</h1></div></header>
  @template.clusters.templates(page.templates(), blueprint.uploaded() ? ClusterForm.UPLOAD : blueprint.source(), blueprint.provider())
  @if(!page.refusal().isEmpty())<div class="notice bad" role="alert"><h2>Nothing was created</h2><p class="exact">${page.refusal()}</p></div>@endif
  @if(page.awaitsFile() && !page.mayUpload())
    <section class="card">@template.parts.empty(icon = "lock", title = "Files are for the controller's owner", content = @`<p>A cluster's file can name programs and files on this machine, so only root and whoever started this controller may upload one.</p>`)</section>
  @elseif(page.awaitsFile())
    <form class="card" method="post" action="/clusters/_new">
      @template.parts.token(frame)<input type="hidden" name="source">
      <header>
        <h2><label for="text">Choose a file, or paste it</label></h2>
        <label class="button small">@template.parts.icon("upload")From this computer<input class="unseen" id="local-file" type="file"></label>
      </header>
      <textarea class="code" id="text" name="text" rows="16" required spellcheck="false" autocapitalize="none">
${page.values().getOrDefault("text", "")}</textarea>
      <footer>A template's parameters become the next form.<button class="primary">Continue</button></footer>
    </form>
  @else
    <form class="columns narrow-end" method="post" action="/clusters">
      @template.parts.token(frame)
      <input type="hidden" name="source" value="${blueprint.source()}"><input type="hidden" name="provider" value="${blueprint.provider()}"><input type="hidden" name="text" value="${blueprint.text()}">
      <div class="stack">
        @if(blueprint.uploaded())<details class="card"><summary>${blueprint.source()}</summary><pre class="code">${blueprint.text()}</pre></details>
        @else
          <nav class="tabs" aria-label="Where it runs">
            @for(var provider : ClusterForm.PROVIDERS)<a href="${Links.to("/clusters/_new", "template", blueprint.source(), "provider", provider.getKey())}" aria-current="${provider.getKey().equals(blueprint.provider()) ? "page" : null}">${provider.getValue()}</a>@endfor
          </nav>
        @endif
        @for(var section : page.sections().entrySet())
          <section class="card">
            <h2>${section.getKey()}</h2>
            <div class="fields roomy">
              @for(var field : section.getValue())
                <label class="${field.name().equals("sshKey") ? "whole" : null}"><span>${field.label()}@if(field.required()) <small>required</small>@endif</span>
                  @if(field.choices().isEmpty())<input name="p.${field.name()}" type="${field.secret() ? "password" : "text"}" value="${page.value(field)}" autocomplete="${field.secret() ? "new-password" : "off"}" autocapitalize="none" spellcheck="false">
                  @else<select name="p.${field.name()}">@for(var choice : page.choices(field))<option value="${choice}" selected="${choice.equals(page.value(field))}">${choice}</option>@endfor</select>
                  @endif
                  @if(!field.hint().isEmpty())<small>${field.hint()}</small>@endif
                </label>
              @endfor
            </div>
          </section>
        @endfor
      </div>
      <section class="card sticky">
        <h2>Cluster</h2>
        <div class="fields">
          <label class="whole">Name<input name="name" value="${page.name()}" required maxlength="60" autocomplete="off" autocapitalize="none" spellcheck="false"><small>Letters, digits and hyphens</small></label>
          <label class="whole"><span><input type="checkbox" name="emulate" checked="${page.emulated()}"> <b>Emulate</b></span><small>It runs on this machine with simulated GPUs. No cloud is called, and nothing is billed.</small></label>
        </div>
        <div class="buttons"><%-- Enter presses the first, which must not rent anything. --%><button>Create</button><button class="primary" name="start" value="yes">Create and start</button></div>
      </section>
    </form>
  @endif
`)
