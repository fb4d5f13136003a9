@param String icon
@param String title
@param gg.jte.Content content = null
<div class="empty">@template.parts.icon(icon)<h2>${title}</h2>${content}</div>