@import gg.jte.Content
@import io.muster.portal.web.*
@param Frame frame
@param String title
@param Content content
@param Content head = null
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="form-token" content="${frame.token()}">
  <meta name="htmx-config" content='{"allowEval": false, "includeIndicatorStyles": false, "historyCacheSize": 0, "refreshOnHistoryMiss": true, "attributesToSettle": []}'>
  <title>${title} · ${frame.cluster().isEmpty() ? "Muster" : frame.cluster()}</title>
  <link rel="icon" href="${Assets.url("logo.svg")}">
  <link rel="stylesheet" href="${Assets.url("portal.css")}">
  <link rel="stylesheet" href="${Assets.url("admin.css")}">
  <script src="${Assets.url("htmx.js")}" defer></script>
  <script src="${Assets.url("portal.js")}"></script>
  ${head}
</head>
@if(frame.may(Role.VIEWER))
<body class="shell">
  <a class="skip" href="#main">Skip to the content</a>
  <header class="side">
    <a class="brand" href="/"><img src="${Assets.url("logo.svg")}" alt="" width="28" height="28"><span><b>Muster</b>@if(!frame.cluster().equals("muster"))<small>${frame.cluster()}</small>@endif</span></a>
    <nav aria-label="Main">
      @for(var group : frame.groups().entrySet())
        <h2>${group.getKey()}</h2>
        @for(var item : group.getValue())
          <a href="${item.path()}" aria-current="${frame.isAt(item) ? "page" : null}">@template.parts.icon(item.icon())${item.title()}</a>
        @endfor
      @endfor
    </nav>
    <div class="who">
      <a href="/account">@template.parts.icon("user")<span><b>${frame.user()}</b><small>${frame.role().text()}</small></span></a>
      <button class="quiet" data-theme-switch aria-label="Switch between light and dark" title="Light or dark">@template.parts.icon("theme")</button>
    </div>
  </header>
  <main id="main" tabindex="-1">
    <div id="trouble" class="notice bad" role="alert" hidden></div>
    @if(frame.notice() != null)<div class="notice good" role="status">${frame.notice()}</div>@endif
    @if(frame.path().matches("/(jobs|overview|clusters)"))@template.site.invitation(frame)@endif
    ${content}
  </main>
</body>
@else
<body class="lobby">
  <main class="card">
    <div class="brand"><img src="${Assets.url("logo.svg")}" alt="" width="36" height="36"><b>Muster</b></div>
    ${content}
  </main>
</body>
@endif
</html>
