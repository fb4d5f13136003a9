@import io.muster.portal.web.*
@param Frame frame
@param io.muster.portal.login.LoginPages.Account page
@template.layout(frame = frame, title = "Account", content = @`
  <header class="heading">
    <div><h1>${frame.user()}</h1><p>Your account on ${frame.cluster()}</p></div>
    <div class="buttons">@template.parts.action(frame = frame, to = "/logout", label = "Log out")</div>
  </header>
  <section class="card">
    <dl class="facts">
      <dt>Role</dt><dd>${frame.role().text()}</dd>
      <dt>User id</dt><dd>${page.visitor().id()}</dd>
      <dt>Groups</dt><dd>${String.join(", ", page.visitor().caller().groups())}</dd>
      <dt>Home</dt><dd><code>${page.visitor().login().home()}</code></dd>
    </dl>
  </section>
  <section class="card">
    <header>
      <h2>Browsers that are logged in</h2>
      @if(page.sessions().size() > 1)@template.parts.action(frame = frame, to = "/account/end", label = "Log out the others", style = "small")@endif
    </header>
    <div class="table"><table>
      <thead><tr><th>Browser</th><th>Since</th><th><span class="unseen">Actions</span></th></tr></thead>
      <tbody>
      @for(var session : page.sessions())
        <tr>
          <td>${session.client()}</td>
          <td>@template.parts.time(session.opened())</td>
          <td class="end">
            @if(session.id().equals(page.current()))<span class="badge info">This one</span>
            @else @template.parts.action(frame = frame, to = "/account/end", label = "Log out", style = "small", fields = java.util.Map.of("session", session.id()))
            @endif
          </td>
        </tr>
      @endfor
      </tbody>
    </table></div>
  </section>
`)
