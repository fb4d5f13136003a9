@param String link
<a class="button" href="${link}" download>@template.parts.icon("download")Export CSV</a>
