@param io.muster.portal.files.Place place
<nav class="crumbs path" aria-label="Folders above">@for(var above : place.ancestors())<a class="exact" href="${above.page()}">${above.name()}</a>@endfor</nav>
<h1 class="exact">${place.name()}</h1>
