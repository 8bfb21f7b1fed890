"""The web app. Start it with `semtree app`."""

from semtree.web import navigation

navigation.run()
