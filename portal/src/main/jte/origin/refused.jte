@import io.muster.portal.web.*
@param Frame frame
@param io.muster.portal.origin.ContentDoor.Refused page
@template.origin.bare(title = "Cannot open this", style = "lobby", content = @`
  <main class="card">
    @template.parts.empty(icon = "alert", title = "Cannot open this", content = @`
      <p>${page.problem().getMessage()}</p>
      <p class="buttons"><a class="button" href="${page.portal()}/sessions">Your sessions</a><a class="button" href="${page.portal()}/files">Your files</a></p>
    `)
  </main>
`)
