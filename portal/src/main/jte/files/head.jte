@import io.muster.portal.web.Assets
<link rel="stylesheet" href="${Assets.url("workspace.css")}">
<script src="${Assets.url("files.js")}" defer></script>
