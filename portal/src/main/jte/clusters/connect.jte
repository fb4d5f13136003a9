@import io.muster.portal.web.*
@param Frame frame
@param io.muster.portal.clusters.ClusterPages.Connection page
@template.layout(frame = frame, title = "Connect to " + page.name(), content = @`
  <header class="heading"><div><div class="crumbs"><a href="/clusters">Clusters</a> / <a href="/clusters/${page.name()}">${page.name()}</a> / Connect</div><h1>Connect to ${page.name()}</h1></div></header>
  <div class="columns">
    <section class="card">
      @if(page.entrance().link().isEmpty())
        <h2>From any machine with its key or credentials</h2>
        <pre class="code">${page.entrance().command()}</pre>
        <p class="muted">There, <code>muster login</code> gives a link to its own portal.</p>
      @else
        <h2>In the browser</h2>
        <p class="muted">It has a portal of its own. The link logs you in once, and is on this machine's loopback, so from elsewhere forward its port.</p>
        <div class="buttons"><a class="button primary" href="${page.entrance().link()}" rel="noreferrer">Open its portal</a><code class="muted">${java.net.URI.create(page.entrance().link()).getAuthority()}</code></div>
      @endif
    </section>
    <section class="card">
      <h2>In a shell on the controller's host</h2>
      <p class="muted">As the user who started this controller:</p>
      <pre class="code">muster cluster connect ${page.name()}</pre>
    </section>
  </div>
`)
