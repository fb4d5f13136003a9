@import io.muster.portal.web.*
@param Frame frame
@param io.muster.portal.login.LoginPages.Welcome page
@template.layout(frame = frame, title = "Log in", content = @`
  <h1>Log in</h1>
  @if(!page.trouble().isEmpty())<div class="notice bad" role="alert">${page.trouble()}</div>@endif
  @if(page.provider())
    <a class="button primary" href="${Links.to("/oidc/start", "next", page.next())}">Continue with your organisation</a>
    <p class="muted">Or run this in a shell on the cluster, and open the link that it prints:</p>
  @else
    <p class="muted">Run this in a shell on the cluster, and open the link that it prints:</p>
  @endif
  <pre class="code">muster login</pre>
`)
