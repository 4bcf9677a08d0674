//! Entry points and tables made from vk.xml.
