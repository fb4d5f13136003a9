@param java.time.Instant at
!{var text = at.truncatedTo(java.time.temporal.ChronoUnit.SECONDS).toString();}<time datetime="${text}">${text}</time>