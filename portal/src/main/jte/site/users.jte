@import io.muster.portal.site.UserRoles
@import io.muster.portal.web.*
@param Frame frame
@param UserRoles page
!{var first = Links.to("/users", "q", page.text());}
@template.layout(frame = frame, title = "Users", content = @`
  <header class="heading">
    <div><h1>Users</h1><p>Everyone who has an account, a role, a login or a recent job</p></div>
    <div class="buttons" id="buttons" data-live="manual">@template.parts.export(Links.to("/users.csv", "q", page.text()))</div>
  </header>
  <div class="columns narrow-end">
    <div class="stack">
      <form class="toolbar" action="/users" role="search" data-filter><input type="search" name="q" value="${page.text()}" placeholder="Search by user name" aria-label="Search by user name" data-search></form>
      <section class="card" id="users" data-live="manual">
        @if(page.rows().isEmpty())@template.parts.empty(icon = "search", title = "No user matches", content = @`<p>Any user of this host can be given a role by name.</p>`)
        @else
          <div class="table"><table>
            <thead><tr><th>User</th><th>Role</th><th class="wider">Accounts</th><th class="wide end">Logins</th></tr></thead>
            <tbody>
            @for(var row : page.rows())
              <tr>
                <td class="clip"><a href="${Links.to("/jobs", "user", row.name())}">${row.name()}</a>@if(!row.fullName().equals(row.name())) <span class="muted wide">${row.fullName()}</span>@endif</td>
                <td>
                  @if(row.role() == Role.STRANGER)<span class="muted">${row.fixed()}</span>
                  @elseif(!row.fixed().isEmpty())<span class="badge info" title="${row.fixed()}">${row.role().text()}</span>
                  @else
                    <form class="action" method="post" action="/users/role">
                      @template.parts.token(frame)<input type="hidden" name="user" value="${row.name()}"><input type="hidden" name="back" value="${first}">
                      <select class="small" name="role" aria-label="Role of ${row.name()}">@for(var role : UserRoles.ROLES)<option selected="${role == row.role()}">${role.text()}</option>@endfor</select>
                      <button class="small quiet">Save</button>
                    </form>
                  @endif
                </td>
                <td class="wider clip muted">${String.join(", ", row.accounts())}</td>
                <td class="wide end">@if(row.logins() > 0)${row.logins()} @template.parts.action(frame = frame, to = "/users/logout", label = "Log out", style = "small quiet danger", confirm = "Log " + row.name() + " out of every browser?", fields = java.util.Map.of("user", row.name(), "back", first))@endif</td>
              </tr>
            @endfor
            </tbody>
          </table></div>
        @endif
        @template.parts.pager(first = page.later() ? first : null, next = page.next().isEmpty() ? null : Links.to("/users", "q", page.text(), "after", page.next()))
      </section>
    </div>
    <div class="stack">
      <form class="card" method="post" action="/users/role">
        @template.parts.token(frame)
        <h2>Give someone a role</h2>
        <div class="fields roomy">
          <label class="whole">User<input name="user" required autocomplete="off" autocapitalize="none" spellcheck="false"></label>
          <label class="whole">Role<select name="role">@for(var role : UserRoles.ROLES)<option selected="${role == Role.USER}">${role.text()}</option>@endfor</select></label>
        </div>
        <div class="buttons"><button class="primary">Set role</button></div>
      </form>
      <section class="card">
        <h2>Roles</h2>
        <dl class="facts">
          <dt>viewer</dt><dd>Looks, and changes nothing here</dd>
          <dt>user</dt><dd>Runs their own jobs. Everyone begins as one</dd>
          <dt>operator</dt><dd>Controls every job</dd>
          <dt>administrator</dt><dd>Also nodes, clusters, roles and the site</dd>
        </dl>
      </section>
    </div>
  </div>
`)
