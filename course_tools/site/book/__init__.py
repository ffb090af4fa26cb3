"""The book: static pages whose sliders, playgrounds and questions need nothing installed."""
