@import io.muster.portal.web.Assets
@param String name
<svg class="icon" aria-hidden="true"><use href="${Assets.url("icons.svg")}#${name}"></use></svg>