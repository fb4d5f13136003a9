@import io.muster.portal.site.SitePage
@import io.muster.portal.web.*
@param Frame frame
@param SitePage page
@template.layout(frame = frame, title = "Site", content = @`
  <header class="heading"><div><h1>${page.first() ? "Set up your site" : "Site"}</h1><p>${page.first() ? "Everything here is optional, and can be changed later" : "Its name, and the defaults for new clusters"}</p></div></header>
  @if(!page.refusal().isEmpty())<div class="notice bad" role="alert"><h2>Nothing was saved</h2><p>${page.refusal()}</p></div>@endif
  <form class="stack settings" method="post" action="/site">
    @template.parts.token(frame)
    <section class="card">
      <h2>Site</h2>
      <div class="fields roomy">
        <label>Name<input name="name" value="${page.value("name")}" placeholder="${frame.cluster()}" maxlength="60" autocomplete="off"><small>Shown at the top of every page</small></label>
        <label>Administrator<input name="administrator" value="${page.value("administrator")}" autocomplete="off" autocapitalize="none" spellcheck="false"><small>A user of this host, who is given that role</small></label>
      </div>
    </section>
    <section class="card">
      <h2>SSH key</h2>
      <div class="fields"><label class="whole">Public key<textarea class="key" name="sshKey" rows="2" placeholder="ssh-ed25519 AAAA… you@laptop" autocapitalize="none" spellcheck="false">${page.value("sshKey")}</textarea><small>New clusters in a cloud let the administrator log in with it</small></label></div>
    </section>
    <section class="card">
      <h2>Cloud account</h2>
      <div class="fields roomy">
        <label>Cloud<select name="provider"><option value="">None</option>@for(var cloud : SitePage.CLOUDS)<option value="${cloud.provider()}" selected="${cloud.provider().equals(page.value("provider"))}">${cloud.title()}</option>@endfor</select><small>Where new clusters go</small></label>
      </div>
      @for(var cloud : SitePage.CLOUDS)
        <div class="fields roomy" data-cloud="${cloud.provider()}">
          <label>Region<input name="${cloud.provider()}-region" value="${page.value(cloud.provider() + "-region")}" placeholder="${cloud.exampleRegion()}" autocomplete="off" autocapitalize="none" spellcheck="false"></label>
          @for(var credential : cloud.credentials())
            <label>${credential.label()}<input name="${credential.variable()}" type="${credential.secret() ? "password" : "text"}" value="${page.value(credential.variable())}" placeholder="${credential.secret() && cloud.provider().equals(page.secretFor()) ? "Stored; leave empty to keep it" : null}" autocomplete="${credential.secret() ? "new-password" : "off"}" autocapitalize="none" spellcheck="false"></label>
          @endfor
          <small class="whole">Leave the credentials empty to use the controller's own, such as its machine's role. The secret is kept in a file that only the controller's user can read, and is never shown again.</small>
        </div>
      @endfor
    </section>
    <div class="buttons"><button class="primary">${page.first() ? "Finish" : "Save"}</button></div>
  </form>
`)
