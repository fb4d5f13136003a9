@import gg.jte.Content
@import io.muster.portal.web.Assets
@param String title
@param String style
@param Content content
@param Content head = null
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
  <title>${title} · Muster</title>
  <link rel="icon" href="${Assets.url("logo.svg")}">
  <link rel="stylesheet" href="${Assets.url("portal.css")}">
  ${head}
</head>
<body class="${style}">${content}</body>
</html>
