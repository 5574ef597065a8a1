"""How the binding was built."""

has_svml = False
package_format = "wheel"
