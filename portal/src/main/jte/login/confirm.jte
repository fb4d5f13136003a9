@param io.muster.portal.web.Frame frame
@param String page
@template.layout(frame = frame, title = "Log in", content = @`
  <div class="empty">
    @template.parts.icon("user")
    <h2>Is this your own link?</h2>
    <p>Another site led you to this login link. Go on only if you got it from <code>muster login</code> yourself: someone else's would log you in as them.</p>
    <div class="buttons"><a class="button primary" href="${page}">Log in</a></div>
  </div>
`)
