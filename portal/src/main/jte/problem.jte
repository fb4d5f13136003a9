@import io.muster.portal.web.*
@param Frame frame
@param Problem page
!{var title = switch (page.status().getCode()) {
    case 403 -> "Not allowed";
    case 404 -> "Not found";
    case 429 -> "Too many requests";
    case 500, 502, 503 -> "Something went wrong";
    default -> "That did not work";
};}
@template.layout(frame = frame, title = title, content = @`
  @template.parts.empty(icon = "alert", title = title, content = @`
    <p>${page.getMessage()}</p>
    <p class="buttons"><button data-back>Go back</button><a class="button" href="/">Home</a></p>
  `)
`)
